"""Reads back what an import wrote."""

TABLES = ("leaderboard", "gpu_type", "user_info", "code_files", "submission", "runs")


async def dump(world, *, with_run_ids=True):
    row = "to_jsonb(t)" if with_run_ids else "to_jsonb(t) - 'id'"
    return {
        table: await world.sql(
            f"SELECT ARRAY(SELECT ({row if table == 'runs' else 't'})::text FROM {table} t ORDER BY 1)"
        )
        for table in TABLES
    }
