# METABEGIN
# X-Env-Layer-Name: usher
# X-Env-Layer-Category: app
# X-Env-Layer-Desc: Usher, installed from a bundle. It has NetworkManager where
#  trixie-minbase has networkd and iwd, and it has no SSH server.
# X-Env-Layer-Version: 1.0.0
# X-Env-Layer-Requires: debian-trixie-arm64-multi,
#  rpi-debian-trixie,
#  rpi-essential-base,
#  rpi-misc-utils,
#  rpi-misc-skel,
#  systemd-timesyncd,
#  systemd-resolved,
#  wireless-regulatory,
#  network-manager
#
# X-Env-VarRequires: IGconf_usher_bundle,SRCROOT
# X-Env-VarRequires-Valid: string,string
#
# X-Env-VarPrefix: usher
#
# X-Env-Var-charge_clock: n
# X-Env-Var-charge_clock-Desc: Charge the clock's battery. Only for Raspberry Pi's rechargeable one.
# X-Env-Var-charge_clock-Required: n
# X-Env-Var-charge_clock-Valid: y,n
# X-Env-Var-charge_clock-Set: y
# METAEND
---
mmdebstrap:
  packages:
    - cloud-guest-utils
    - e2fsprogs
  customize-hooks:
    - '"$SRCROOT/fill-root" "$1" "$IGconf_usher_bundle"'
    - printf '\n[all]\ndtparam=i2c_arm=on\n' >> "$1/boot/firmware/config.txt"
    - |-
      if [ "$IGconf_usher_charge_clock" = y ]; then
        echo dtparam=rtc_bbat_vchg=3000000 >> "$1/boot/firmware/config.txt"
      fi
    - install -m 755 "$SRCROOT/grow-data" "$1/usr/local/sbin/usher-grow-data"
    - install -m 644 "$SRCROOT/usher-grow-data.service" "$1/etc/systemd/system"
    - chroot "$1" systemctl enable usher-grow-data.service
    - echo i2c-dev > "$1/etc/modules-load.d/i2c.conf"
