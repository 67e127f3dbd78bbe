import sys

from audit.offline import main

if __name__ == "__main__":
    main(sys.argv[1:], "python -m audit")
