#!/bin/bash
# Runs inside the virtual machine or the container of scripts/prove-appliance, one scene for each boot.
# Every address here is of a listener inside that machine.
set -uo pipefail
home=/opt/usher outcome=PASSED
scene=$(</bootfs/scene)

# check WHAT COMMAND...
check() {
    if "${@:2}" >/run/proof.out 2>&1; then echo "ok: $1"; return; fi
    tail -n 20 /run/proof.out
    journalctl -b --no-pager -n 40 -u 'usher*' -u probe
    echo "FAILED: $1"
    outcome=FAILED
}
not() { ! "$@"; }
soon() { local tries; for ((tries = 0; tries < 300; tries++)); do "$@" && return; sleep 3; done; false; }
is_ready() { systemctl is-active --quiet usher; }
runs() { [[ $(readlink $home/current) == *$1 ]]; }
property() { systemctl show --value -p "$1" usher; }
is_given() { grep -z "$1" "/proc/$(property MainPID)/environ"; }
on_air() { ip netns exec "$@"; }

teach() { usher knowledge answer "Where is the lift?" "The lift is behind the green door."; }

answers() {
    timeout 10m $home/current/venv/bin/python /bootfs/ask.py "$(usher control token)" "Where is the lift?" | tee /run/answer
    grep -q "green door" /run/answer
}

# Three simulated radios: the appliance's, a phone's and the venue's router's.
radios() {
    modprobe mac80211_hwsim radios=3
    local phy=1 space
    for space in phone router; do
        ip netns add $space && iw phy phy$((phy++)) set netns name $space
    done
    printf 'network={\nssid="Lobby"\nmode=2\nfrequency=2412\nkey_mgmt=WPA-PSK\nproto=RSN\npsk="%s"\n}\n' "$1" >/run/router.conf
    on_air router wpa_supplicant -B -i wlan2 -c /run/router.conf &&
        on_air router ip address add 192.168.7.1/24 dev wlan2 &&
        on_air router dnsmasq --port=0 --dhcp-range=192.168.7.20,192.168.7.20 --dhcp-leasefile=/run/leases
}

set_up_by_phone() {
    local name password token
    name=$(grep -oE 'Usher-[0-9]+' /run/usher/notice) password=$(grep -oE '[0-9]{12}' /run/usher/notice)
    wpa_passphrase "$name" "$password" >/run/phone.conf
    on_air phone wpa_supplicant -B -i wlan1 -c /run/phone.conf
    on_air phone ip address add 10.42.0.250/24 dev wlan1
    soon on_air phone curl -fs --max-time 20 -o /run/page http://10.42.0.1 || return
    token=$(sed -n 's/.*name="token" value="\([^"]*\)".*/\1/p' /run/page)
    on_air phone curl -fsS -d "token=$token&name=foyer&time_zone=Europe/London&wifi_name=Lobby" \
        --data-urlencode "wifi_password=$1" http://10.42.0.1 | grep "Joining Lobby"
}

is_found_by_name() {
    on_air router python3 -c '
import socket
asker = socket.socket(type=socket.SOCK_DGRAM)
asker.settimeout(2)
asker.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton("192.168.7.1"))
asker.sendto(b"\0\1\0\0\0\1\0\0\0\0\0\0\5foyer\5local\0\0\1\0\1", ("224.0.0.251", 5353))
assert socket.inet_aton("192.168.7.20") in asker.recv(999)'
}

from_the_lan() {
    on_air router curl -fsS --max-time 200 --resolve foyer.local:443:192.168.7.20 --cacert $home/data/console/certificate.pem \
        "https://foyer.local/$1" "${@:2}"
}

# Runs a command under a copy of the service's unit.
sandboxed() {
    sed -E '/^(ExecStart|Restart|Watchdog|Requires|Conflicts)/d; s/^Type=.*/Type=oneshot/' /etc/systemd/system/usher.service \
        >/run/systemd/system/probe.service
    printf '[Service]\nExecStart=%s\n' "$*" >>/run/systemd/system/probe.service
    systemctl daemon-reload && systemctl start probe
}

in_its_cgroup() { (echo $BASHPID >/sys/fs/cgroup/system.slice/usher.service/cgroup.procs && exec "$@"); }

first_boot() {
    local password=' a\b; #é"c d' fetch=(curl -fs --max-time 10 -o /dev/null http://127.0.0.1:8000/)
    check "radios are simulated" radios "$password"
    check "the root is read-only" not touch /usr/probe
    check "usher.txt set the name" test "$(hostname)" = front-desk
    check "it runs in the file's zone" soon is_given TZ=Asia/Tokyo
    check "it is not root" test "$(stat -c %U "/proc/$(property MainPID)")" = usher
    check "the hardware watchdog is armed" grep -x active /sys/class/watchdog/watchdog0/state
    check "the memory ceiling is in force" grep -v max /sys/fs/cgroup/system.slice/usher.service/memory.max

    check "the wrong Wi-Fi password opens the hotspot" soon grep -s Usher- /run/usher/notice
    check "a phone sets it up" set_up_by_phone "$password"
    check "it joins the Wi-Fi" soon test -e $home/network-settled
    check "the notice is gone" not test -e /run/usher/notice
    check "foyer.local is found from the LAN" soon is_found_by_name
    check "the LAN reaches the console, with a certificate for that name" soon from_the_lan session
    check "the one-time code sets a password" from_the_lan setup \
        --json "{\"code\": \"$(cut -d' ' -f2 $home/data/console/password)\", \"password\": \"three quiet herons\"}"
    check "it is taught an answer" teach

    python3 -m http.server --bind 127.0.0.1 --directory /proof 8000 &>/dev/null &
    check "a listener answers outside the sandbox" soon "${fetch[@]}"
    check "curl runs inside the sandbox" sandboxed curl --version
    check "the sandbox refuses an outgoing connection" not sandboxed "${fetch[@]}"
    check "curl runs in the service's cgroup" in_its_cgroup curl --version
    check "its address filter alone refuses one too" not in_its_cgroup "${fetch[@]}"
    check "the stick is mounted" mountpoint /media/usher
    check "the sandbox may write to it" sandboxed touch /media/usher/probe

    check "the service becomes ready" soon is_ready
    check "it answers the question" answers
    cut -c-200 /run/answer
    check "the sandbox may set the clock" sandboxed timedatectl --no-ask-password set-time "'2031-02-03 04:05'"
    check "the clock is set" test "$(date +%Y)" = 2031

    check "it has not had to restart" test "$(property NRestarts)" = 0
    check "systemd-analyze verify is silent" test -z "$(systemd-analyze verify --man=no /etc/systemd/system/usher*.s{ervice,ocket} 2>&1)"
    systemd-analyze security usher | tail -n 1
}

hang() {
    check "the service becomes ready" soon is_ready
    check "it is taught an answer" teach
    check "it answers the question" answers
    sleep 45
    check "it has fed the watchdog" test "$(property NRestarts)" = 0
    kill -STOP "$(property MainPID)"
    check "the watchdog ends it when it hangs" soon not is_ready
    check "it comes back" soon is_ready
    check "it answers again" answers
    journalctl -u usher >/run/journal
    check "the journal has its lines" grep "Usher is ready" /run/journal
    check "no word of the visitor is among them" not grep -i -e "the lift" -e "green door" /run/journal
    readlink $home/current >$home/first
}

# A container has no udev to notice the stick.
plug_in() { soon is_ready && systemctl start usher-upgrade; }

bad_upgrade() {
    check "the stick is plugged in" plug_in
    check "the bad version is tried" soon runs -bad
    check "it spoils the data" soon test -e $home/data/spoilt
    check "the stick gets a report" soon test -e /media/usher/usher-upgrade.txt
    cat /media/usher/usher-upgrade.txt
    is_as_it_was
}

is_as_it_was() {
    check "the service is ready" soon is_ready
    check "the first version is back" runs "$(<$home/first)"
    check "its data is back" not test -e $home/data/spoilt
    check "it still knows the answer" answers
}

power_cut() {
    check "the stick is plugged in" plug_in
    check "the good version is on trial" soon runs -good
    check "it becomes ready" soon is_ready
    touch $home/data/spoilt && sync $home/data
    check "the trial is not over" test -e $home/fallback
    printf '%s power_cut\nCUT THE POWER\n' $outcome
    sleep infinity
}

after_the_cut() { is_as_it_was; }

good_upgrade() {
    check "the stick is plugged in" plug_in
    check "the upgrade ends" soon grep -s installed /media/usher/usher-upgrade.txt
    check "the good version runs" runs -good
    check "it still knows the answer" answers
    check "no copy of the data is left" not test -e $home/data.before
}

face() {
    check "it keeps its name" test "$(hostname)" = foyer
    check "the service is ready" soon is_ready
    check "the face holds the screen" soon grep -E '^ *usher +[0-9]+ +0 +y ' /sys/kernel/debug/dri/0/clients
    sleep 90 && echo PICTURE && sleep 5
}

"$scene"
echo "$outcome $scene"
systemctl poweroff
