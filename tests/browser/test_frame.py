def test_the_link_signs_the_browser_in(page):
    assert page.goto("/waiting").json() == {"waiting": 0}
