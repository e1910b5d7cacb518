-- Local rules and shared subplans, each with a case where it must not fire.

-- fixture: o
SELECT * FROM (VALUES (1, 1, 5), (2, 2, 5), (3, 3, NULL), (4, 1, NULL), (5, NULL, 7), (6, 4, 0), (7, 2, 8), (8, 2, 8)) t(id, g, v);

-- fixture: i
SELECT * FROM (VALUES (1, 1, 6), (2, 2, NULL), (3, 2, 8), (4, NULL, 7), (5, 4, 3), (6, 4, 3), (7, 9, 0), (8, 4, 1)) t(id, g, w);

-- fixture: k
SELECT * FROM (VALUES (1, 3, 'a'), (2, 8, 'b'), (4, 3, NULL), (4, 1, 'c'), (NULL, 6, 'd')) t(g, w, s);

-- fixture: sales
SELECT n AS id, n % 500 AS customer, n % 7 AS day, CASE WHEN n % 11 <> 0 THEN n % 13 END AS amount FROM range(60000) t(n);

-- fixture: customers
SELECT n AS id, 'name ' || (n % 400) AS name FROM range(100, 600) t(n) UNION ALL SELECT 100, 'twin';

-- fixture: nested
SELECT n AS id, CASE WHEN n > 0 THEN {'a': n, 'b': {'c': 'x' || n, 'd': n * 2}, 'e': [n]} END AS s FROM range(4) t(n);

-- contains: limit: 5
EXPLAIN SELECT id + 1 FROM (SELECT id FROM o UNION ALL SELECT id FROM i) t LIMIT 3 OFFSET 2;

-- lacks: limit:
EXPLAIN SELECT id FROM o ORDER BY v LIMIT 3;

-- contains: top 2
EXPLAIN SELECT * FROM (SELECT id, rank() OVER (PARTITION BY g ORDER BY v) AS r FROM o) t WHERE r < 3;

-- lacks: top
EXPLAIN SELECT * FROM (SELECT rank() OVER w AS r, lead(id) OVER w FROM o WINDOW w AS (ORDER BY id)) t WHERE r < 3;

SELECT * FROM (SELECT id, rank() OVER (PARTITION BY g ORDER BY v DESC NULLS LAST) AS r FROM o) t WHERE r = 1;

SELECT * FROM (SELECT id, row_number() OVER (PARTITION BY g ORDER BY id) AS r FROM o) t WHERE r < 1;

-- lacks: Sort
EXPLAIN SELECT sum(v) FROM (SELECT * FROM o ORDER BY id) t;

-- contains: Sort
EXPLAIN SELECT array_agg(v) FROM (SELECT * FROM o ORDER BY id) t;

-- contains: Aggregate by g  (
EXPLAIN SELECT g, g + 1, 'x' AS tag, count(*) FROM o GROUP BY 1, 2, 3;

SELECT g, g + 1, 'x' AS tag, count(*) FROM o GROUP BY 1, 2, 3;

SELECT 'x' AS tag, count(*) FROM o WHERE id < 0 GROUP BY 1;

-- contains: columns: none
EXPLAIN SELECT count(*) FROM (SELECT *, sum(v) OVER (ORDER BY id) FROM o) t;

-- contains: Aggregate by customer
EXPLAIN SELECT name, sum(amount), count(*) FROM sales JOIN customers c ON customer = c.id GROUP BY name;

-- lacks: Aggregate by customer
EXPLAIN SELECT name, count(DISTINCT amount) FROM sales JOIN customers c ON customer = c.id GROUP BY name;

-- skip: tiny_batches
SELECT name, sum(amount * 2), count(*), min(day), count(*) FILTER (WHERE day = 1) FROM sales JOIN customers c ON customer = c.id GROUP BY name;

-- skip: tiny_batches
SELECT name, count(amount), max(amount) FROM customers c LEFT JOIN sales ON customer = c.id GROUP BY ROLLUP (name);

-- skip: tiny_batches
SELECT name, count(*), sum(coalesce(amount, 1)) FROM customers c LEFT JOIN sales ON customer = c.id GROUP BY name;

-- contains: CTE totals, computed once
-- contains: day IN (1, 2)
EXPLAIN WITH totals AS (SELECT day, customer, sum(amount) AS total FROM sales GROUP BY 1, 2) SELECT count(*) FROM totals a JOIN totals b USING (customer) WHERE a.day = 1 AND b.day = 2 AND a.total < b.total;

WITH c AS (SELECT g, count(*) AS n FROM o GROUP BY g) SELECT a.g, b.g FROM c a, c b WHERE a.g = 1 AND a.n <= b.n;

-- lacks: CTE
EXPLAIN WITH c AS NOT MATERIALIZED (SELECT g FROM o WHERE v > 1) SELECT * FROM c a, c b;

-- row: 8
WITH c AS (SELECT id, random() AS r FROM o) SELECT count(*) FROM c a JOIN c b ON a.id = b.id AND a.r = b.r;

-- contains: CTE repeated_1
EXPLAIN SELECT * FROM (SELECT g, sum(v) AS s FROM o GROUP BY g) a WHERE s = (SELECT max(s) FROM (SELECT g, sum(v) AS s FROM o GROUP BY g) b);

SELECT * FROM (SELECT g, sum(v) AS s FROM o GROUP BY g) a WHERE s = (SELECT max(s) FROM (SELECT g, sum(v) AS s FROM o GROUP BY g) b);

SELECT (SELECT sum(v) FROM o), (SELECT sum(DISTINCT v) FROM o), (SELECT sum(g) FROM o), (SELECT sum(v) FROM o WHERE g = 2);

-- contains: s STRUCT(a BIGINT, b STRUCT(d BIGINT))
EXPLAIN SELECT s.b.d FROM nested WHERE s.a > 1;

SELECT s.b.d, t.s.e FROM nested t JOIN o USING (id) WHERE s.a > 1;

SELECT s.a, s.b, s IS NULL FROM nested;

-- contains: \u001b[2J\u000a
EXPLAIN SELECT id FROM o WHERE v::VARCHAR = chr(27) || '[2J' || chr(10);

-- lacks: Aggregate by g, v, count
EXPLAIN SELECT DISTINCT g, v, count(*) FROM o GROUP BY g, v;

-- contains: Aggregate by g, count
EXPLAIN SELECT DISTINCT g, count(*) FROM o GROUP BY g, v;

SELECT DISTINCT g, count(*) FROM o GROUP BY ROLLUP (g);
