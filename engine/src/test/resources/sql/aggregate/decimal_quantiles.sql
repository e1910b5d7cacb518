-- A quantile between two decimals keeps its digits. DuckDB drops them, so the rows are given here.
-- fixture: t
SELECT id, price::DECIMAL(9,2) AS price FROM (VALUES (1, 1.01), (2, 1.02), (3, 1.05), (4, 2.00)) v(id, price);

-- columns: m DECIMAL(10,3), q DECIMAL(27,20), d DECIMAL(9,2)
-- row: 1.015 | 1.01250000000000000000 | 1.01
SELECT median(price) AS m, quantile_cont(price, 0.25) AS q, quantile_disc(price, 0.5) AS d FROM t WHERE id <= 2;
-- row: -1.015 | 1.015 | 1.015 | 1.015 | 1.5
SELECT median(-price), median(DISTINCT price), median(price::DECIMAL(18,2)), median(price::DECIMAL(38,2)), median(id::DECIMAL(1,0)) FROM t WHERE id <= 2;
-- row: 1.015 | 1.020 | 1.015
SELECT list_median([1.01, 1.02]), list_median([1.01, 1.02, 1.05]), list_aggregate([1.02, NULL, 1.01], 'median');

-- As a double, 3 * 0.1 is 0.30000000000000004.
-- row: 1.01300000000000000000 | 1.71500000000000000000 | true
SELECT quantile_cont(price, 0.1), quantile_cont(0.1) WITHIN GROUP (ORDER BY price DESC), quantile_cont(price, [0, 0.5, 1]) = [1.01, 1.035, 2] FROM t;

-- row: 1.010 | 1.035 | 1.01000000000000000000
-- row: 1.015 | 1.035 | 1.01100000000000000000
-- row: 1.035 | 1.035 | 1.02300000000000000000
-- row: 1.525 | 1.035 | 1.14500000000000000000
SELECT median(price) OVER w, median(price) OVER (), quantile_cont(price, 0.1) OVER w FROM t WINDOW w AS (ORDER BY id ROWS 1 PRECEDING) ORDER BY id;

-- Where the type has no room for another digit, halves are rounded away from zero.
-- row: 1.00000000000000000001 | -1.00000000000000000001
SELECT median(x::DECIMAL(38,20)), median(-x::DECIMAL(38,20)) FROM (VALUES (1), (1.00000000000000000001)) v(x);
-- error: 22003 out of range
SELECT median(repeat('9', 38)::DECIMAL(38,0)) FROM t;
