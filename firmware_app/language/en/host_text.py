"""What the face shows and says while the appliance is set up or upgraded."""

HOTSPOT = "To set me up, join the Wi-Fi {name}.\nIts password is {password}.\nThen open {address}."
BAD_SETUP_FILE = "I could not use {problem}"
UPGRADING = "I am being upgraded. Please leave the power on."
UPGRADED = "The upgrade is done. You can take the stick out."
NOT_UPGRADED = "I was not upgraded. The file {report} on the stick says why."
