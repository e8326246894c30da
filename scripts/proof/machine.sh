# shellcheck shell=bash disable=SC2154
# The steps of scripts/prove-appliance that make the virtual machine's disks, and boot it.

fat() { rm -f "$1" && mkfs.vfat -C "$1" "$2" >/dev/null; }

# Laid out as rpi-image-gen's image-rota does it: a read-only root, and all else on one partition.
step_disks() {
    local shared=/etc/NetworkManager/system-connections
    rm -rf disk && cp -al root disk
    mkdir -p "disk/persistent/shared$shared" disk/proof
    mv disk/var disk/persistent/var && mkdir disk/var
    mv disk/persistent persistent.new && mkdir disk/persistent
    rm -f disk/etc/{fstab,machine-id} disk/usr/sbin/policy-rc.d && touch disk/etc/machine-id
    printf '%s\n' '/dev/vda / ext4 ro 0 0' '/dev/vdb /persistent ext4 defaults 0 2' '/dev/vdc /bootfs vfat ro,nofail 0 0' \
        '/persistent/var /var none bind 0 0' "/persistent/shared$shared $shared none bind 0 0" >disk/etc/fstab
    add_proof_unit disk
    # Emulated, the models take hundreds of times as long, and would be taken to have hung.
    mkdir disk/etc/systemd/system/usher.service.d
    printf '%s\n' '[Service]' TimeoutStartSec=1h WatchdogSec=1h >disk/etc/systemd/system/usher.service.d/patience.conf
    rm -f root.img flashed.img
    mkfs.ext4 -q -d disk root.img 2G
    mkfs.ext4 -q -d persistent.new flashed.img 10G
    rm -rf disk persistent.new
}

# boot SCENE [QEMU'S ARGUMENTS] runs that function of guest.sh. The guest has no network card.
# Its watchdog never bites, since an emulated systemd can be busy for longer than it allows.
boot() {
    local scene=$1 line patience="systemd.default_device_timeout_sec=900 systemd.default_timeout_start_sec=900"
    [[ -p monitor.in ]] || mkfifo monitor.in monitor.out
    echo "$scene" >scene
    mcopy -o -i boot.img "$source"/scripts/proof/{guest.sh,ask.py} scene ::
    rm -f said.log && touch said.log
    timeout 1h qemu-system-x86_64 -machine "q35,accel=tcg" -cpu max -smp 1 -m 4G -nic none -display none -no-reboot \
        -kernel root/boot/vmlinuz-* -initrd root/boot/initrd.img-* -append "root=/dev/vda ro console=ttyS0 $patience" \
        -drive if=virtio,format=raw,readonly=on,file=root.img -drive if=virtio,format=raw,file=data.img \
        -drive if=virtio,format=raw,file=boot.img -device qemu-xhci -device i6300esb -action watchdog=none -vga none "${@:2}" \
        -serial "file:$scene.log" -serial file:said.log -monitor pipe:monitor &
    local qemu=$!
    while IFS= read -r line; do
        echo "${line%$'\r'}"
        if [[ $line == PICTURE* ]]; then printf 'screendump %s\n' "$scene.ppm" "$scene.png -f png" 1<>monitor.in; fi
    done < <(tail -n +1 -f --pid "$qemu" said.log)
    wait "$qemu" || true
    check_scene "$scene" said.log
}

step_first_boot() {
    cp --sparse=always flashed.img data.img
    fat boot.img 32000
    printf '\xef\xbb\xbfName = Front Desk\r\ntime_zone = asia/tokyo\r\nWi-Fi name: Lobby\r\nwifi_password = mis typed#1\r\n' >usher.txt
    mcopy -i boot.img usher.txt ::
    fat stick.img 32000
    boot first_boot -drive if=none,id=stick,format=raw,file=stick.img -device usb-storage,drive=stick
    if grep -qa 'mis typed' boot.img; then fail "The Wi-Fi password is still on the boot partition."; fi
}

step_face() {
    rm -f face.ppm face.png
    boot face -device virtio-vga,xres=800,yres=480
    # A blank screen has one colour, and a text console sixteen.
    (($(od -An -tx1 -w3 face.ppm | sort -u | wc -l) > 200)) || fail "There is no face in $PWD/face.png."
}
