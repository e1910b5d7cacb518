CREATE TABLE l (k int, a text);
CREATE TABLE r (k bigint, b text);
INSERT INTO l VALUES (1, 'a'), (2, 'b'), (NULL, 'c');
INSERT INTO r VALUES (2, 'x'), (3, 'y'), (NULL, 'z');

-- USING and NATURAL.
SELECT * FROM l JOIN r USING (k);
SELECT *, l.k, r.k FROM l LEFT OUTER JOIN r USING (K);
SELECT *, l.k, r.* FROM l RIGHT JOIN r USING (k);
SELECT *, l.k, r.k FROM l FULL JOIN r USING (k) FULL JOIN (VALUES (3), (4)) v(k) USING (k);
SELECT * FROM l NATURAL FULL JOIN r;
SELECT k, count(*) FROM l NATURAL JOIN r GROUP BY k;

-- As in PostgreSQL, the joined columns come first, and NATURAL without common names is a product.
-- row: 2 | b | x
SELECT * FROM (SELECT a, k FROM l) JOIN r USING (k);

-- row: 3
SELECT count(*) FROM l NATURAL JOIN (SELECT 1 AS other);

-- error: 42703 Unknown column "a"
SELECT * FROM l JOIN r USING (a);

-- Nesting.
SELECT * FROM l LEFT JOIN r JOIN l m ON m.k = r.k ON l.k = r.k;
SELECT * FROM l LEFT JOIN ((r CROSS JOIN (SELECT 1) one)) ON l.k = r.k;
SELECT j.a, j.b FROM (l JOIN r USING (k)) j;
SELECT * FROM (((SELECT k FROM l)) UNION (SELECT k FROM r) ORDER BY 1 LIMIT 2) u(n);
SELECT * FROM ((SELECT k FROM l) x JOIN (SELECT k FROM r) y ON x.k = y.k);
SELECT * FROM l, r RIGHT JOIN l m ON m.k = r.k;
SELECT n, a FROM l AS renamed(n);
SELECT * FROM VALUES (1, 'a'), (2.5, NULL) v(x, y);

-- error: 42P10 3 names for 2 columns
SELECT * FROM l x(a, b, c);

-- SEMI, ANTI and ASOF.
SELECT * FROM l SEMI JOIN r ON l.k = r.k;
SELECT * FROM l ANTI JOIN r USING (k);
SELECT * FROM l ASOF JOIN r ON r.k > l.k;
SELECT r.k, a FROM r ASOF LEFT JOIN l USING (k);

-- error: 42601 exactly one inequality
SELECT * FROM l ASOF JOIN r ON l.k = r.k;

-- LATERAL.
SELECT * FROM l, LATERAL (SELECT k + 1 AS next) n, (SELECT next * 2) m;
SELECT * FROM l LEFT JOIN LATERAL (SELECT b FROM r WHERE r.k > l.k ORDER BY b LIMIT 1) ON true;
SELECT * FROM l CROSS JOIN LATERAL (VALUES (k), (-k)) v(n);

-- error: 42P10 cannot refer to the left
SELECT * FROM l FULL JOIN LATERAL (SELECT k) ON true;

-- Series and UNNEST.
SELECT * FROM generate_series(1, 3), range(2);
SELECT generate_series, g.generate_series FROM generate_series(5, 1, -2) g;
SELECT * FROM generate_series(DATE '2024-01-31', DATE '2024-04-01', INTERVAL 1 MONTH);
SELECT * FROM range(TIMESTAMP '2024-01-01', '2024-01-02', '12 hours'::interval);
SELECT k, n FROM l, generate_series(1, k) g(n);
SELECT * FROM generate_series(3, 5) WITH ORDINALITY;
SELECT k, n, i FROM l, generate_series(5, 5 + k) WITH ORDINALITY g(n, i);
SELECT * FROM unnest(['a', 'b']) WITH ORDINALITY u(x, i);
SELECT k, x FROM l LEFT JOIN unnest(CASE WHEN k = 1 THEN [7, 8] END) u(x) ON true;

-- row: 3
SELECT sum(g) FROM generate_series(1, 2) g;

-- row: 1 | a
-- row: 2 | NULL
SELECT * FROM unnest(ARRAY[1, 2], ARRAY['a']) u(x, y) ORDER BY x;

-- row: 1.0
-- row: 1.5
-- row: 2.0
SELECT x FROM generate_series(1, 2, 0.5) x ORDER BY x;

-- row: a | 1
-- row: b | 2
SELECT s, value FROM regexp_split_to_table('a  b', ' +') WITH ORDINALITY t(s, i) JOIN json_array_elements_text('[1, 2]') ON value::int = i ORDER BY s;

-- error: 42804 needs a list
SELECT * FROM unnest(1);

-- Samples.
SELECT count(*) FROM (FROM range(100) USING SAMPLE 7 ROWS);
SELECT count(*) FROM range(100) TABLESAMPLE BERNOULLI (100 PERCENT);

-- row: true
SELECT count(*) BETWEEN 700 AND 1300 FROM range(10000) TABLESAMPLE SYSTEM (10);

-- Files and views.
-- fixture: numbers
SELECT * FROM range(3) t(n);
SELECT numbers.n FROM '${dir}/numbers.parquet';
SELECT x.n FROM read_parquet(['${dir}/' || 'numbers.parquet']) x JOIN numbers USING (n);
SELECT count(filename) FROM read_parquet('${dir}/numbers.parquet', filename = true);
CREATE VIEW named(m) AS FROM numbers;
CREATE VIEW doubled AS WITH numbers AS (SELECT m * 2 AS n FROM named) SELECT n FROM numbers;
SELECT * FROM doubled x JOIN doubled y ON x.n < y.n;

-- A view does not see the names of the query that uses it.
-- row: 3
WITH named AS (SELECT 1 AS m) SELECT count(*) FROM doubled;
