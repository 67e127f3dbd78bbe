"""Clients work while their servers are made to fail. docs/faults.md gives the method."""
