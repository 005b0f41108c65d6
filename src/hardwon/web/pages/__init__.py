"""One module an area: its routes, and the protocol of the data that they need."""
