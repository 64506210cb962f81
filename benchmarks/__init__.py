"""Speed and accuracy, each beside its peers in one run: `make bench`."""
