"""The station's own TLS certificate. No authority has signed it, so a browser asks once whether to go on."""

import datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from appliance import files
from appliance.console.address import local_name
from appliance.station.home import Home

# Fixed dates, because the station's clock may be wrong now and nobody is there to renew it.
_VALID = datetime.datetime(2026, 1, 1), datetime.datetime(2076, 1, 1)


def certificate_file(home: Home) -> Path:
    """The key and the certificate, made on first use."""
    path = home.console / "certificate.pem"
    if not path.exists():
        with home.changing():
            files.make_private_folder(home.console)
            files.write_atomically(path, _make())
    return path


def fingerprint(home: Home) -> str:
    """As a browser shows it."""
    text = certificate_file(home).read_bytes()
    certificate = x509.load_pem_x509_certificate(text[text.index(b"-----BEGIN CERTIFICATE") :])
    return certificate.fingerprint(hashes.SHA256()).hex(" ").upper()


def _make() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"Fingerspell {local_name()}"[:64])])
    hosts = [x509.DNSName(host.encode("idna").decode()) for host in (local_name(), "localhost")]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *_VALID)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
