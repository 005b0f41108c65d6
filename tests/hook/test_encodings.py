import pytest


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_hook_and_check_agree_on_a_file_however_it_was_saved(agent, repo, encoding):
    repo.admit("Amounts carry no currency sign.", "--guard-regex", r"\d €", "--bad", "5 €", "--good", "5")
    repo.commit()
    agent.start()
    with agent.shell():
        repo.write("price.py", '# Größe\r\nprice = "5 €"\r\n'.encode(encoding))
    assert "price.py:2" in str(agent.send("Stop"))
    assert "price.py:2" in repo.run("check").stdout
