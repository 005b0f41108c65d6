"""Where a page of `web.pages` needs other data than on a device: a module of its name, with a `Data`."""
