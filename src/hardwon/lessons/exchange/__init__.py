"""Import and export.

Everything is planned and checked before anything is written, and an import only proposes. Start at
`json_lines.py`.
"""
