"""For the installer: prints a data folder's PIN (making it if need be) or port, or the addresses."""

import sys
from pathlib import Path

from device.network import page_urls
from device.storage.access import Access
from device.storage.settings import load_settings
from referee.inputs import InputError

try:
    match sys.argv[1:]:
        case ["pin", data]:
            print(Access(Path(data)).pin)
        case ["port", data]:
            print(load_settings(Path(data)).port)
        case ["urls", port]:
            print(*page_urls(int(port)), sep="\n")
except InputError as error:
    sys.exit(str(error))
