-- The least and the greatest of values that are all -0.0 are -0.0. Parquet's statistics give 0.0 as the maximum of such a column.
-- fixture: from_duckdb
SELECT i AS id, '-0.0'::DOUBLE AS d, '-0.0'::REAL AS r FROM range(100) s(i);
-- only: tarn
CREATE TABLE in_memory AS SELECT * FROM from_duckdb;
-- only: tarn
COPY in_memory TO '${dir}/from_tarn.parquet' (OVERWRITE);

-- row: -0.0 | -0.0 | -0.0 | -0.0
SELECT min(d), max(d), min(r), max(r) FROM from_duckdb;
-- row: -0.0 | -0.0 | -0.0 | -0.0
SELECT min(d), max(d), min(r), max(r) FROM '${dir}/from_tarn.parquet';
-- row: -0.0 | -0.0 | -0.0 | -0.0
SELECT min(d), max(d), min(r), max(r) FROM in_memory;
-- row: -0.0 | -0.0 | -0.0 | -0.0
-- row: -0.0 | -0.0 | -0.0 | -0.0
SELECT min(d), max(d), min(r), max(r) FROM in_memory GROUP BY id % 2;
-- row: -0.0 | -0.0 | -0.0 | -0.0 | 1
SELECT min(DISTINCT d), max(DISTINCT d), min(DISTINCT r), max(DISTINCT r), count(DISTINCT d) FROM in_memory;
-- row: -0.0 | -0.0 | -0.0 | -0.0
SELECT min(d) OVER w, max(d) OVER w, min(r) OVER (), max(r) OVER () FROM in_memory WINDOW w AS (ORDER BY id ROWS 3 PRECEDING) ORDER BY id DESC LIMIT 1;
-- row: -0.0 | -0.0
SELECT list_min([d, d]), list_max([r, r]) FROM in_memory WHERE id = 0;
