"""`hardwon demo`. Its story is made up, and every command in it really runs."""
