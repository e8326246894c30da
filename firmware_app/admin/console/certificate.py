"""The certificate for HTTPS on the LAN, and the kiosk's own authority that signs it.

A browser that is told to trust the authority stays content through renewals and new addresses.
iPhones have been known to refuse WebSockets until they are. It can vouch for nothing on the
internet, only for this kiosk's names, others under .local, and private addresses.
"""

import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network
from pathlib import Path

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from firmware_app.admin.console.files import write_whole

AUTHORITY = "authority.pem"  # beside the certificate
LIFE = timedelta(days=825, seconds=-1)  # the most that Apple's devices accept
BACKDATED = timedelta(days=30)
RENEWED_BEFORE = timedelta(days=60)
# A board with no clock battery may start in 1970, but it cannot be before this was written.
EARLIEST, LATEST = datetime(2026, 12, 1, tzinfo=UTC), datetime(2099, 12, 31, tzinfo=UTC)
PRIVATE = (
    "10.0.0.0/8",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "100.64.0.0/10",
)
_PEM = serialization.Encoding.PEM


@dataclass(frozen=True)
class Pair:
    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey


def own_addresses() -> list[str]:
    """IPv4 only: the other kind changes daily."""
    held = (each for card in psutil.net_if_addrs().values() for each in card)
    return sorted({each.address for each in held if each.family == socket.AF_INET})


def authority_to_trust(folder: Path) -> bytes | None:
    """Without its key."""
    pair = _read(folder / AUTHORITY)
    return pair.certificate.public_bytes(_PEM) if pair else None


def renew_if_due(path: Path, names: Sequence[str], addresses: Sequence[str], now: datetime) -> bool:
    """The file holds the key too. Gives whether it was made anew."""
    named: list[x509.GeneralName] = [x509.DNSName(name) for name in names if name.isascii()]
    authority = _authority(path.with_name(AUTHORITY), named, addresses)
    wanted = named + [x509.IPAddress(ip_address(address)) for address in addresses]
    wanted = [each for each in wanted if _vouches(authority, each)]  # one more would spoil them all
    if pair := _read(path):
        held = pair.certificate
        covered = held.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        is_early = EARLIEST <= now < held.not_valid_before_utc  # it was made by a clock far ahead
        is_late = now > held.not_valid_after_utc - RENEWED_BEFORE
        is_ours = held.issuer == authority.certificate.subject
        if is_ours and set(wanted) <= set(covered) and not (is_early or is_late):
            return False
    first = max(now, EARLIEST) - BACKDATED
    builder = (
        x509.CertificateBuilder()
        .not_valid_before(first)
        .not_valid_after(first + LIFE)
        .add_extension(x509.SubjectAlternativeName(wanted), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
    )
    _sign(path, builder, "Usher console", authority)
    return True


def _authority(path: Path, named: list[x509.GeneralName], addresses: Sequence[str]) -> Pair:
    private = [ip_network(each) for each in PRIVATE]
    others = [ip_network(a) for a in addresses if not any(ip_address(a) in n for n in private)]
    permitted = [x509.DNSName("local"), *named, *map(x509.IPAddress, (*private, *others))]
    needed = [each for each in named if "." in each.value]  # a bare name is not worth a new one
    if (pair := _read(path)) and all(_vouches(pair, each) for each in needed):
        return pair
    unused = ("content_commitment", "key_encipherment", "data_encipherment", "key_agreement")
    usage = dict.fromkeys((*unused, "encipher_only", "decipher_only", "digital_signature"), False)
    builder = (
        x509.CertificateBuilder()
        .not_valid_before(EARLIEST - BACKDATED)
        .not_valid_after(LATEST)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(x509.KeyUsage(key_cert_sign=True, crl_sign=True, **usage), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.NameConstraints(permitted, None), critical=True)
    )
    return _sign(path, builder, f"Usher kiosk {secrets.token_hex(4)}", None)


def _vouches(authority: Pair, name: x509.GeneralName) -> bool:
    limits = authority.certificate.extensions.get_extension_for_class(x509.NameConstraints).value
    alike = [each.value for each in limits.permitted_subtrees or () if type(each) is type(name)]
    if isinstance(name, x509.DNSName):
        return any(f".{name.value}".endswith(f".{domain}") for domain in alike)
    return any(name.value in network for network in alike)


def _sign(path: Path, builder: x509.CertificateBuilder, name: str, issuer: Pair | None) -> Pair:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
    signer = issuer.key if issuer else key
    signers_id = x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key())
    certificate = (
        builder.subject_name(subject)
        .issuer_name(issuer.certificate.subject if issuer else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(signers_id, critical=False)
        .sign(signer, hashes.SHA256())
    )
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    write_whole(path, certificate.public_bytes(_PEM) + key.private_bytes(_PEM, *plain))
    return Pair(certificate, key)


def _read(path: Path) -> Pair | None:
    with suppress(FileNotFoundError, ValueError):
        key = serialization.load_pem_private_key(content := path.read_bytes(), None)
        if isinstance(key, ec.EllipticCurvePrivateKey):
            return Pair(x509.load_pem_x509_certificate(content), key)
    return None
