-- A closed change keeps its "step" only if abandoning its upgrade closed it, which happens in one transaction.
UPDATE "Change" c SET "step" = NULL FROM "Upgrade" u
WHERE u."id" = c."upgradeId" AND c."status" = 'closed'
  AND (u."status" <> 'abandoned' OR c."updatedAt" < u."finishedAt" - interval '30 seconds');

-- Support dates now cover older versions and auto-upgraded pools, so the server works them out again.
UPDATE "Cluster" SET "factsOn" = '';
