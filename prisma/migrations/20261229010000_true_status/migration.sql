-- AlterTable
ALTER TABLE "Cluster" ADD COLUMN     "claim" TEXT,
ADD COLUMN     "identity" TEXT,
ADD COLUMN     "stateLocation" TEXT;

-- The server works out the new columns before it answers its first request.
UPDATE "Cluster" SET "factsOn" = '';

-- AlterTable
ALTER TABLE "Submission" ADD COLUMN     "claim" TEXT,
ADD COLUMN     "identity" TEXT,
ADD COLUMN     "stateLocation" TEXT;

-- AlterTable
ALTER TABLE "Revision" ADD COLUMN     "recordedBy" TEXT;

-- AlterTable
ALTER TABLE "Change" ADD COLUMN     "outcomes" TEXT;

-- CreateTable
CREATE TABLE "Export" (
    "changeId" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "basisDigest" TEXT NOT NULL,
    "design" TEXT NOT NULL,
    "approved" BOOLEAN NOT NULL,
    "exportedBy" TEXT NOT NULL,
    "exportedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Export_pkey" PRIMARY KEY ("changeId","digest")
);

-- CreateIndex
CREATE INDEX "Cluster_identity_idx" ON "Cluster" USING HASH ("identity");

-- CreateIndex
CREATE INDEX "Cluster_stateLocation_idx" ON "Cluster" USING HASH ("stateLocation");

-- CreateIndex
CREATE INDEX "Submission_identity_idx" ON "Submission" USING HASH ("identity");

-- CreateIndex
CREATE INDEX "Submission_stateLocation_idx" ON "Submission" USING HASH ("stateLocation");

-- AddForeignKey
ALTER TABLE "Export" ADD CONSTRAINT "Export_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Until now, exports and the outcomes of a partial apply were only in the audit log.
INSERT INTO "Export"
SELECT DISTINCT ON (s."changeId", s.digest) s."changeId", s.digest, s."basisDigest", s.design, true, e.actor, e."createdAt"
FROM "Submission" s JOIN "AuditEvent" e ON e."changeId" = s."changeId"
WHERE e.action = 'change.exported' AND e.summary LIKE '% as ' || left(s.digest, 19) || '.'
ORDER BY s."changeId", s.digest, e.sequence DESC, s.number DESC;

UPDATE "Change" c SET
  outcomes = (
    SELECT coalesce(json_object_agg(pair[1], pair[2]), '{}')::text
    FROM regexp_matches(regexp_replace(e.summary, '^.* It stopped after ', ''), '(\S+) \((done|destroyed)\)', 'g') pair
  ),
  tone = 'caution',
  headline = 'The apply failed halfway.'
FROM "Revision" r, "AuditEvent" e
WHERE r."changeId" = c.id AND r.state LIKE '%"apart":true%' AND e."changeId" = c.id AND e.action = 'change.applied';

-- A review that is under way did not list what was recorded before it, so its change has to be submitted again.
WITH voided AS (
  UPDATE "Change" c SET status = 'draft', "submissionId" = NULL, objected = false, version = c.version + 1
  FROM "Revision" r
  WHERE c.status = 'in_review' AND c.basis IS NULL AND r.id = c."baseRevisionId" AND r."changeId" IS NULL AND r.number > 1
  RETURNING c.*
)
INSERT INTO "AuditEvent" (id, "teamId", actor, action, summary, "clusterId", cluster, "changeId")
SELECT 'evt_' || left(md5(v.id), 16), v."teamId", 'Slipway', 'change.voided',
  'The review of “' || coalesce(v.title, v."suggestedTitle") || '” is void: it did not list what was recorded since the last approved bundle.',
  v."clusterId", cluster.name, v.id
FROM voided v JOIN "Cluster" cluster ON cluster.id = v."clusterId";
