-- only: duckdb
COPY (SELECT 1 AS a) TO '${dir}/one.parquet';

-- only: tarn
CREATE TABLE declared USING parquet LOCATION '${dir}/one.parquet';
-- only: tarn
CREATE TABLE detected LOCATION '${dir}';
-- row: 1 | 1
SELECT * FROM declared, detected;

-- Dropping a table touches no file.
-- only: tarn
DROP TABLE declared;
SELECT * FROM '${dir}/one.parquet';

-- error: 58P01 two.parquet
CREATE TABLE missing LOCATION '${dir}/two.parquet';
-- error: 42704 no table format "orc"
CREATE TABLE other USING orc LOCATION '${dir}';
-- error: 0A000 read only
INSERT INTO detected VALUES (2);
-- row: detected | a | INTEGER
SELECT table_name, column_name, data_type FROM information_schema.columns;
