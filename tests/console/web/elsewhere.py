"""Another site, on loopback: a host of photos, or a page that a test writes."""

import ssl
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PHOTO = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="3"><path d="M0 0h4v3H0z" fill="tan"/></svg>'


def _self_signed(folder):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, datetime(2020, 1, 1), datetime(2100, 1, 1)
    )
    pem = serialization.Encoding.PEM
    file = folder / "certificate.pem"
    file.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + builder.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if self.server.page else "image/svg+xml")
        self.end_headers()
        self.wfile.write((self.server.page or PHOTO).encode())

    def log_message(self, *_):
        pass


class Elsewhere(ThreadingHTTPServer):
    """It serves HTTPS if given a folder for its certificate."""

    def __init__(self, folder=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if folder:
            self.socket = _self_signed(folder).wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )
        self.url = f"{'https' if folder else 'http'}://127.0.0.1:{self.server_port}"
        self.page = None
        self.requests = []

    def handle_error(self, *_):
        """A browser drops its first connection on seeing the certificate."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
