#!/usr/bin/env python
from brain.cli import manage

if __name__ == "__main__":
    manage()
