"""Alembic runs this, inside the transaction of `migrate`."""

from alembic import context

from hardwon.server.tables import all_tables

context.configure(
    connection=context.config.attributes["connection"], target_metadata=all_tables(), transactional_ddl=True
)
context.run_migrations()
