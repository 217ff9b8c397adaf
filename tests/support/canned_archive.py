"""An archive that needs no DaCHS: it writes some replies into the working folder, and prints its address.

It answers with the file that a path names, whatever is asked, and notes the last request in the file "asked". It never
answers "silent".
"""

import http.server
import pathlib
import threading
import urllib.parse

import numpy
from astropy.io import fits
from astropy.table import Table


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        pathlib.Path("asked").write_text(urllib.parse.unquote(self.path + body))
        if self.path.startswith("/silent"):
            threading.Event().wait()
        super().do_GET()

    do_POST = do_GET


def write_reply(name, **columns):
    Table(columns).write(name, format="votable")


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
url = f"http://127.0.0.1:{server.server_port}/"
write_reply("cone", ra=[10.0, 10.1], dec=[10.0, 10.1])
write_reply("images", access_url=[url + "gone", url + "image.fits"], obs_title=["lost", "<b>red</b>"])
write_reply("spectra", access_url=[url + "points"], obs_title=["blue arm"], ra=[10.0], dec=[10.0])
write_reply("points", wave=[1.0, 2, 3], flux=[4.0, 6, 5])
write_reply("sync", short_name=["near"], res_title=["Nearby"], standard_id=["ivo://ivoa.net/std/ssa"],
            access_url=[url + "spectra"])
fits.writeto("image.fits", numpy.eye(20), fits.Header(dict(
    CTYPE1="RA---TAN", CRVAL1=40.0, CRPIX1=10.5, CDELT1=-0.01, CTYPE2="DEC--TAN", CRVAL2=-20.0, CRPIX2=10.5,
    CDELT2=0.01)))
print(url, flush=True)
server.serve_forever()
