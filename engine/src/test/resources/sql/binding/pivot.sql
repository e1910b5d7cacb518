CREATE TABLE sales (city text, year int, kind text, amount int);
INSERT INTO sales VALUES ('Oslo', 2023, 'a', 1), ('Oslo', 2024, 'a', 2), ('Oslo', 2024, 'b', 4), ('Lima', 999, 'b', 8), ('Lima', NULL, 'a', 16);

PIVOT sales ON year USING sum(amount);
PIVOT sales ON year USING sum(amount) GROUP BY city ORDER BY city LIMIT 1;
PIVOT sales ON kind;
PIVOT sales ON kind, city USING count(*) GROUP BY year;
PIVOT sales ON city || kind USING max(amount) + 1;
PIVOT sales USING sum(amount) GROUP BY city;

-- columns: city VARCHAR, 2024_total BIGINT, 2024_most INTEGER, earlier_total BIGINT, earlier_most INTEGER
PIVOT sales ON year IN (2024, 2023 AS earlier) USING sum(amount) AS total, max(amount) AS most GROUP BY city;
WITH p AS (PIVOT (SELECT city, kind, amount FROM sales) ON kind USING sum(amount)) SELECT city, a + b FROM p;
SELECT p.city, "2023" FROM sales PIVOT (sum(amount) FOR year IN (2023, 2024, NULL)) p;
SELECT * FROM sales PIVOT (sum(amount) FOR year IN (2024) kind IN (a, 'b') GROUP BY city);
SELECT * FROM sales PIVOT (sum(amount) FOR (year, kind) IN ((2024, 'a'), (999, 'b') AS old));

CREATE TABLE wide (id int, jan int, feb int, mar decimal(3,1));
INSERT INTO wide VALUES (1, 10, 20, 0.5), (2, NULL, 40, NULL);

UNPIVOT wide ON jan, feb;
SELECT month, sold FROM (UNPIVOT wide ON COLUMNS(* EXCLUDE id) INTO NAME month VALUE sold);
UNPIVOT wide ON jan * 2, feb AS second;
SELECT * FROM wide UNPIVOT (sold FOR month IN (jan AS 'January', mar));
SELECT * FROM wide UNPIVOT INCLUDE NULLS (sold FOR month IN (jan, feb)) u WHERE u.id = 2;
SELECT * FROM wide UNPIVOT ((x, y) FOR pair IN ((jan, feb), (feb, mar) AS later));

-- error: 42804 UNPIVOT cannot mix
UNPIVOT sales ON city, year;

-- A number or a string in UNPIVOT names a column.
FROM (SELECT 1 AS id, 70 AS "2023", 80 AS "2024") UNPIVOT (amount FOR yr IN (2023, 2024));

UNPIVOT (SELECT 1 AS id, 70 AS jan, 80 AS feb) ON 'jan', 'feb' INTO NAME m VALUE amount;

FROM (SELECT 1 AS a, 2 AS b, 3 AS "1", 4 AS "2") UNPIVOT ((x, y) FOR m IN (('a', 'b') AS letters, (1, 2) AS digits));

-- error: 42703
UNPIVOT (SELECT 70 AS jan) ON 'march' INTO NAME m VALUE amount;

-- error: 42601 must read a column
UNPIVOT (SELECT 70 AS jan) ON 1 + 1 INTO NAME m VALUE amount;

-- Without ON or GROUP BY there is only the total.
PIVOT (VALUES ('a', 1), ('a', 2), ('b', 4)) v(k, n) USING sum(n);
