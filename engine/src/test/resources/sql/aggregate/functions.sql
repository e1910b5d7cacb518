-- fixture: t
SELECT i AS id, (i % 4)::INTEGER AS g, CASE WHEN i % 5 > 0 THEN i % 3 END AS h,
  CASE WHEN i % 7 > 0 AND i % 4 < 3 THEN (i * 31 % 23 - 9)::INTEGER END AS n,
  CASE WHEN i % 6 > 0 THEN (i * 17 % 40 * 0.25)::DECIMAL(9,2) END AS price,
  (i * 13 % 11 * 1000000000000000000000.5)::DECIMAL(30,1) AS wide,
  CASE WHEN i % 9 > 0 THEN (i * 37 % 101) / 8.0::DOUBLE END AS x,
  CASE WHEN i % 8 > 0 THEN repeat('word', i % 5) || i % 3 END AS word,
  CASE WHEN i % 10 > 0 THEN i % 3 = 0 END AS flag,
  DATE '2024-01-01' + (i * 7 % 100)::INTEGER AS day,
  CASE WHEN i % 11 > 0 THEN [i % 2, i % 3] END AS items
FROM range(120) r(i);

SELECT g, count(*), count(n), sum(n), sum(id), sum(price), sum(wide), sum(x), avg(n), avg(price), avg(wide), mean(x) FROM t GROUP BY g;
SELECT g, min(n), max(n), min(wide), max(x), min(word), max(word), min(day), max(flag), min(items), max({'a': h, 'b': word}) FROM t GROUP BY g;
SELECT g, bool_and(flag), bool_or(flag), count_if(flag), bit_and(n), bit_or(n), bit_xor(n), product(x + 1) FROM t GROUP BY g;
SELECT g, arg_min(word, id), arg_max(word, id), min_by(items, -id), max_by(n, id), arg_max_null(word, id), arg_min(id, day::VARCHAR || id) FROM t GROUP BY g;
-- duckdb: SELECT g, to_days(sum(n)::INTEGER), avg(to_hours(id)), max(to_minutes(id)) FROM t GROUP BY g
SELECT g, sum(to_days(n)), avg(to_hours(id)), max(to_minutes(id)) FROM t GROUP BY g;
SELECT count(*), count(n), sum(n), avg(x), min(word), bool_and(flag), array_agg(n), string_agg(word), median(x), count(DISTINCT n), approx_count_distinct(n) FROM t WHERE id < 0;
SELECT g, count(*) FROM t WHERE id < 0 GROUP BY g;
SELECT items, {'h': h}, flag, wide, count(*) FROM t GROUP BY ALL;

-- Statistics.
SELECT g, var_samp(x), var_pop(n), variance(price), stddev(x), stddev_pop(n), stddev_samp(price), skewness(x), kurtosis(x), kurtosis_pop(x) FROM t GROUP BY g;
SELECT g, corr(x, n), covar_pop(x, n), covar_samp(x, n), regr_count(x, n), regr_avgx(x, n), regr_avgy(x, n), regr_slope(x, n),
  regr_intercept(x, n), regr_r2(x, n), regr_sxx(x, n), regr_syy(x, n), regr_sxy(x, n)
FROM t GROUP BY g;
-- row: NULL | 0.0 | NULL | NULL
SELECT var_samp(x), var_pop(x), corr(x, x), regr_slope(x, x) FROM t WHERE id = 1;
-- row: 1.0
SELECT var_samp(1e12 + id) FROM t WHERE id < 3;

-- Quantiles.
-- DuckDB drops the last digit of a median of decimals, unless their type has room for it.
-- duckdb: SELECT g, median(price::DECIMAL(10,3)) FROM t GROUP BY g
SELECT g, median(price) FROM t GROUP BY g;
SELECT g, median(n), median(x), median(word), median(day), quantile_cont(x, 0.25), quantile_disc(word, 0.9), quantile_cont(n, [0, 0.3, 1]) FROM t GROUP BY g;
SELECT g, percentile_cont(0.4) WITHIN GROUP (ORDER BY x), percentile_cont(0.4) WITHIN GROUP (ORDER BY x DESC),
  percentile_disc(0.5) WITHIN GROUP (ORDER BY day), percentile_disc(0.25) WITHIN GROUP (ORDER BY n DESC)
FROM t GROUP BY g;
-- row: 2 | 2
SELECT mode(v), mode() WITHIN GROUP (ORDER BY v) FROM (VALUES (3), (2), (3), (2), (1), (NULL), (NULL), (NULL)) t(v);
SELECT g, histogram(h) FROM t GROUP BY g;
-- error: 22003 between 0 and 1
SELECT quantile_cont(x, 1.5) FROM t;
-- row: true | true | 3
-- skip: tiny_batches
SELECT abs(approx_count_distinct(i) - 100000) < 5000, abs(approx_quantile(i, 0.9) - 90000) < 500, approx_count_distinct(i % 3) FROM range(100000) r(i);

-- DISTINCT, FILTER and ORDER BY.
SELECT g, count(DISTINCT n), count(DISTINCT word), count(DISTINCT items), sum(DISTINCT n), avg(DISTINCT price), sum(DISTINCT wide), median(DISTINCT n), count(*) FROM t GROUP BY g;
SELECT count(DISTINCT (g, h)), count(DISTINCT h) FILTER (WHERE flag), sum(n) FILTER (WHERE id < 0), count(*) FILTER (WHERE x > 5) FROM t;
SELECT g, array_agg(n ORDER BY id DESC), string_agg(word, '; ' ORDER BY x NULLS FIRST, id), array_agg(items ORDER BY id) FILTER (WHERE flag),
  first(word ORDER BY id), last(word ORDER BY id), any_value(n ORDER BY id DESC)
FROM t GROUP BY g;
SELECT g, array_agg(DISTINCT h ORDER BY h DESC), string_agg(DISTINCT word, ',' ORDER BY word) FROM t GROUP BY g;

-- Grouping sets.
SELECT g, h, grouping(g), grouping(g, h), count(*), sum(price), count(DISTINCT word), median(x) FROM t GROUP BY ROLLUP (g, h);
SELECT g, h, flag, grouping(flag, g), array_agg(id ORDER BY id) FILTER (WHERE id < 9) FROM t GROUP BY CUBE (g, (h, flag));
SELECT g, word, min(day) FROM t GROUP BY GROUPING SETS ((g), (word), (g), ()) HAVING count(*) > 7;
SELECT g, count(*), sum(n) FROM t WHERE id < 0 GROUP BY GROUPING SETS ((g), (), ());

-- Result types and overflow.
-- columns: a BIGINT, b HUGEINT, c DECIMAL(38,2), d DECIMAL(27,20)
SELECT sum(n) AS a, sum(id) AS b, sum(price) AS c, avg(price) AS d FROM t;
SELECT sum(9223372036854775807 - id), avg(9223372036854775807 - id) FROM t;
-- error: 22003
SELECT sum(99999999999999999999999999999999999999::DECIMAL(38,0)) FROM t;
-- error: 42883 sum
SELECT sum(word) FROM t;

-- Under DISTINCT, a value takes the first of its places in the order.
-- row: p q | q p | [q, p]
SELECT string_agg(DISTINCT c, ' ' ORDER BY n), string_agg(DISTINCT c, ' ' ORDER BY n DESC), array_agg(DISTINCT c ORDER BY n % 2, n DESC)
FROM (VALUES (1, 'p'), (2, 'p'), (4, 'q'), (3, 'p')) v(n, c);
