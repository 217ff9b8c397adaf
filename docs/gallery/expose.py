"""Makes an image of a catalogue's stars as a telescope might take it, since no survey has the demo's.

usage: expose.py CATALOGUE IMAGE
"""

import sys

import numpy
from astropy.io import fits
from astropy.wcs import WCS

SIDE = 1500
DEGREES_PER_PIXEL = 6e-4
TURN = numpy.radians(12)

stars = fits.getdata(sys.argv[1])
wcs = WCS(naxis=2)
wcs.wcs.ctype = ["RA---TAN", "DEC--TAN"]
wcs.wcs.crval = [numpy.median(stars["ra"]), numpy.median(stars["dec"])]
wcs.wcs.crpix = [SIDE / 2, SIDE / 2]
wcs.wcs.cd = DEGREES_PER_PIXEL * numpy.array([[-numpy.cos(TURN), numpy.sin(TURN)], [numpy.sin(TURN), numpy.cos(TURN)]])

x, y = wcs.wcs_world2pix(stars["ra"], stars["dec"], 0)
light = numpy.histogram2d(y, x, SIDE, [[-0.5, SIDE - 0.5]] * 2, weights=10 ** (0.4 * (28 - stars["g_mag"])))[0]
offsets = numpy.fft.fftfreq(SIDE, 1 / SIDE)
seeing = (1 + (offsets[:, None] ** 2 + offsets**2) / 2.5**2) ** -3
blurred = numpy.fft.irfft2(numpy.fft.rfft2(light) * numpy.fft.rfft2(seeing / seeing.sum()))
fits.writeto(sys.argv[2], numpy.random.default_rng(1).poisson(blurred + 100).astype("f4"), wcs.to_header())
