"""Roughly where each state is, so that a file with only ZIPs can be compared with one with none."""

# A state, the first three digits of its ZIPs, then its south, north, west and east in degrees.
_TABLE = """
    AL 350-369 30.1 35.1 -88.5 -84.8     AK 995-999 51.2 71.5 -179.2 -129.9
    AZ 850-865 31.3 37.1 -114.9 -109.0   AR 716-729 33.0 36.6 -94.7 -89.6
    CA 900-961 32.5 42.1 -124.5 -114.1   CO 800-816 36.9 41.1 -109.1 -102.0
    CT 060-069 40.9 42.1 -73.8 -71.7     DE 197-199 38.4 39.9 -75.8 -75.0
    DC 200-205 38.7 39.0 -77.2 -76.9     FL 320-349 24.4 31.1 -87.7 -79.9
    GA 300-319,398-399 30.3 35.1 -85.7 -80.8   HI 967-968 18.9 22.3 -160.3 -154.7
    ID 832-838 41.9 49.1 -117.3 -111.0   IL 600-629 36.9 42.6 -91.6 -87.4
    IN 460-479 37.7 41.8 -88.1 -84.7     IA 500-528 40.3 43.6 -96.7 -90.1
    KS 660-679 36.9 40.1 -102.1 -94.5    KY 400-427 36.4 39.2 -89.6 -81.9
    LA 700-714 28.9 33.1 -94.1 -88.8     ME 039-049 42.9 47.5 -71.1 -66.9
    MD 206-219 37.9 39.8 -79.5 -75.0     MA 010-027 41.2 42.9 -73.6 -69.9
    MI 480-499 41.6 48.4 -90.5 -82.1     MN 550-567 43.4 49.4 -97.3 -89.4
    MS 386-397 30.1 35.1 -91.7 -88.0     MO 630-658 35.9 40.7 -95.8 -89.0
    MT 590-599 44.3 49.1 -116.1 -104.0   NE 680-693 39.9 43.1 -104.1 -95.3
    NV 889-898 35.0 42.1 -120.1 -114.0   NH 030-038 42.6 45.4 -72.6 -70.6
    NJ 070-089 38.9 41.4 -75.6 -73.8     NM 870-884 31.3 37.1 -109.1 -103.0
    NY 100-149 40.4 45.1 -79.8 -71.8     NC 270-289 33.8 36.6 -84.4 -75.4
    ND 580-588 45.9 49.1 -104.1 -96.5    OH 430-459 38.4 42.0 -84.9 -80.5
    OK 730-749 33.6 37.1 -103.1 -94.4    OR 970-979 41.9 46.3 -124.6 -116.4
    PA 150-196 39.7 42.3 -80.6 -74.6     RI 028-029 41.1 42.1 -71.9 -71.1
    SC 290-299 32.0 35.3 -83.4 -78.5     SD 570-577 42.4 46.0 -104.1 -96.4
    TN 370-385 34.9 36.7 -90.4 -81.6     TX 733-733,750-799,885-885 25.8 36.6 -106.7 -93.5
    UT 840-847 36.9 42.1 -114.1 -109.0   VT 050-059 42.7 45.1 -73.5 -71.4
    VA 201-201,220-246 36.5 39.5 -83.7 -75.2   WA 980-994 45.5 49.1 -124.9 -116.9
    WV 247-268 37.2 40.7 -82.7 -77.7     WI 530-549 42.4 47.1 -92.9 -86.7
    WY 820-831 40.9 45.1 -111.1 -104.0   PR 006-009 17.8 18.6 -67.3 -65.2
"""
_WORDS = _TABLE.split()
_ROWS = [_WORDS[start : start + 6] for start in range(0, len(_WORDS), 6)]


def of_zip(code: str) -> frozenset[str]:
    """Find the states that a ZIP could be in."""
    return frozenset(
        state
        for state, ranges, *_ in _ROWS
        if any(span[:3] <= code[:3] <= span[4:] for span in ranges.split(","))
    )


def of_point(lat: float, lon: float) -> frozenset[str]:
    """Find the states that a point could be in."""
    return frozenset(
        state
        for state, _, south, north, west, east in _ROWS
        if float(south) <= lat <= float(north) and float(west) <= lon <= float(east)
    )


def named(text: str) -> frozenset[str]:
    return frozenset(state for state, *_ in _ROWS if state == text.upper())
