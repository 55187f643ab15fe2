"""Where trials and runs are kept: SQLAlchemy, under Alembic."""
