#!/usr/bin/env python
from mnemogate.cli import main

if __name__ == "__main__":
    main()
