"""One module an area: the records that its templates show, a class that reads and changes them, then its routes.

A new module's router goes into `PAGE_ROUTERS` in `web/app.py`.
"""
