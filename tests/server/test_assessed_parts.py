import random
from pathlib import Path

import sqlalchemy as sa

from hardwon.server.pooled import assessed_parts
from hardwon.server.pooled.assessed_parts import AssessedParts
from hardwon.server.tables.receipts import assessments


def test_another_node_has_the_very_file_however_it_grew_or_shrank(team, tmp_path, monkeypatch):
    monkeypatch.setattr(assessed_parts, "PART_BYTES", 8)
    database, chance, made = team.node.database, random.Random(1), tmp_path / "made"
    writer, reader = (AssessedParts(database, team.project, str(tmp_path / name)) for name in ("a", "b"))
    assert not Path(reader.current_file()).exists()
    data = b""
    for _ in range(30):
        data = data[: chance.randrange(60)] + chance.randbytes(chance.randrange(1, 30))
        made.write_bytes(data)
        writer.store(str(made))
        assert Path(reader.current_file()).read_bytes() == data

    Path(reader.current_file()).unlink()
    assert Path(reader.current_file()).read_bytes() == data
    with database.writing() as db:
        assert max(map(len, db.scalars(sa.select(assessments.c.store)))) < 32
        db.execute(assessments.delete())
    assert not Path(reader.current_file()).exists()
