ALTER TABLE "Change" ADD COLUMN "revertsDrift" BOOLEAN NOT NULL DEFAULT false;

UPDATE "Change" SET "revertsDrift" = true WHERE title = 'Revert drift';
