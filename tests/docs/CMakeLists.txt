isoblock_add_pytest(docs FILES test_docs.py MODULES pytest)
