-- Cranes that lift crates onto ships.
CREATE TABLE harbour.cranes (
    id integer PRIMARY KEY,
    reach integer NOT NULL DEFAULT 10
);

CREATE INDEX cranes_by_reach ON harbour.cranes (reach);

CREATE VIEW heavy_crates AS
SELECT id, 'weigh' FROM crates WHERE weigh(id) > 40; -- weigh

CREATE TYPE shift AS ENUM ('early', 'late');

CREATE OR REPLACE FUNCTION weigh(crate integer) RETURNS integer AS $$
    SELECT 1;
$$ LANGUAGE sql;

CREATE TRIGGER log_lift AFTER INSERT ON lifts FOR EACH ROW EXECUTE FUNCTION log_it();
CREATE SEQUENCE lift_ids;
CREATE SCHEMA dock;
CREATE MATERIALIZED VIEW totals AS SELECT 1;
