-- fixture: part_1
SELECT 1::INTEGER AS id, 1.5::DECIMAL(4,1) AS price, DATE '2024-01-01' AS seen, [7::INTEGER] AS codes,
  {'n': 2.5::DECIMAL(3,1)} AS detail;

-- fixture: part_2
SELECT 'new' AS label, 5000000000.25::DECIMAL(12,2) AS id, 2.25::DECIMAL(20,2) AS price,
  TIMESTAMP '2024-06-01 12:00:00' AS seen, [0.5::DOUBLE] AS codes, {'n': 0.125::DECIMAL(4,3)} AS detail;

CREATE VIEW parts AS SELECT * FROM read_parquet('${dir}/part_*.parquet', union_by_name => true);

SELECT * FROM parts;

-- Bounds in a file's own type must prune rightly in the wider one.
SELECT label FROM parts WHERE id = 1.00;
SELECT label FROM parts WHERE price BETWEEN 1.45 AND 1.55;
SELECT label FROM parts WHERE seen < TIMESTAMP '2024-01-01 00:00:01';
SELECT id FROM parts WHERE label IS NULL;

SELECT filename, file_row_number
FROM read_parquet(['${dir}/part_2.parquet', '${dir}/part_1.parquet'], filename => true, file_row_number => true, union_by_name => true);

-- only: duckdb
COPY (SELECT i, 2020 + i % 3 AS year, ['a/b', 'c d', 'e+f', NULL][1 + i % 4] AS place FROM range(24) t(i))
TO '${dir}/hive' (FORMAT parquet, PARTITION_BY (year, place));

SELECT * FROM read_parquet('${dir}/hive/**/*.parquet');

-- duckdb: SELECT i FROM range(24) t(i) WHERE i % 3 = 1 AND i % 4 = 2
SELECT i FROM read_parquet('${dir}/hive') WHERE year % 2 = 1 AND place = 'e+f';

-- error: 58P01 missing.parquet
SELECT * FROM read_parquet('${dir}/missing.parquet');
