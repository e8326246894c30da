# For rpi-image-gen: see scripts/build-image. It fits a 16 GB card.
# It was written against that tool's layers image-rota 5.6 and network-manager 1.0, which change often.
# The root is read-only, and its second slot is not used. /opt/usher, /var and the Wi-Fi profiles are on the data partition.
device:
  layer: rpi5
  hostname: usher

image:
  layer: image-rota
  name: usher-pi5
  boot_part_size: 128M
  system_part_size: 2G
  data_part_size: 10G

layer:
  app: usher
