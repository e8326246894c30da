"""The optional link to the venue's own MQTT broker: alerts out, and several kiosks as one."""
