-- What make-start-cache runs, in an empty folder: the paths that most first queries take.
SELECT 1;

COPY (
  SELECT n AS id, n % 100 AS customer, CAST(n % 1000 AS DECIMAL(12, 2)) AS amount,
         DATE '2020-01-01' + CAST(n % 700 AS INTEGER) AS day, 'item ' || (n % 50) AS item,
         'note ' || n AS note, n / 7.0 AS weight
  FROM range(60000) t(n)
) TO 'sales.parquet';
CREATE VIEW sales AS SELECT * FROM read_parquet('sales.parquet');
CREATE TABLE customers AS SELECT n AS id, 'name ' || n AS name FROM range(100) t(n);

DESCRIBE SELECT * FROM 'sales.parquet';
SELECT * FROM sales LIMIT 3;
SELECT count(*), count(DISTINCT item), min(day), max(note), avg(weight) FROM sales;

SELECT name, extract(year FROM day) AS year, sum(amount * (1 - 0.1)) AS total
FROM sales JOIN customers ON customer = customers.id
WHERE day BETWEEN DATE '2020-02-01' AND DATE '2021-02-01' + INTERVAL '1' MONTH
  AND item IN ('item 1', 'item 2') AND note LIKE '%1%'
GROUP BY 1, 2
HAVING count(*) > 1
ORDER BY total DESC
LIMIT 5;

EXPLAIN ANALYZE
WITH ranked AS (SELECT *, rank() OVER (PARTITION BY item ORDER BY amount) AS place FROM sales)
SELECT name, CASE WHEN place > 1 THEN upper(note) ELSE coalesce(item, '') END
FROM customers LEFT JOIN ranked ON customer = customers.id
WHERE EXISTS (SELECT 1 FROM sales WHERE customer = customers.id AND id < 9)
UNION SELECT 'a', 'b'
ORDER BY 1;
