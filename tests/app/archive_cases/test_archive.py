"""The archive is what the other cases take it for, as another client sees it."""

import pyvo

import holdings
from client import ClientCase


class Archive(ClientCase):
    def test_holds_the_stars_of_its_file(self):
        stars = self.rows(self.archive.stars)
        counts = pyvo.dal.TAPService(self.archive.url + holdings.TAP).run_sync(
            "SELECT COUNT(*) AS n, COUNT(mag) AS m FROM demo.stars")[0]
        self.assertEqual((counts["n"], counts["m"]), (len(stars), sum(star["mag"] != "" for star in stars)))
