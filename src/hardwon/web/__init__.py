"""The pages, which `hardwon ui` and the team server both serve.

Users' text stays text, and a notice says only what happened. Start at `app.py`.
"""
