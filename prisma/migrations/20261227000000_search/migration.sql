-- AlterTable
ALTER TABLE "Cluster" ADD COLUMN     "letterPairs" TEXT[];

UPDATE "Cluster" SET "letterPairs" = ARRAY(
  SELECT DISTINCT lower(substr(word, n, 2))
  FROM unnest(ARRAY["name", "region", "version"]) word, generate_series(1, length(word) - 1) n
);

-- With fastupdate, each search would read every entry made since the last vacuum.
CREATE INDEX "Cluster_letterPairs_idx" ON "Cluster" USING GIN ("letterPairs") WITH (fastupdate = off);

-- CreateIndex
CREATE INDEX "Change_clusterId_status_idx" ON "Change"("clusterId", "status");
