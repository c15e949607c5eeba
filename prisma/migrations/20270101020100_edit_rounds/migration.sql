CREATE TYPE "RolloutKind" AS ENUM ('upgrade', 'edit');

ALTER TABLE "Upgrade" ADD COLUMN "kind" "RolloutKind" NOT NULL DEFAULT 'upgrade';

ALTER TABLE "Round" ADD COLUMN "kind" "RolloutKind" NOT NULL DEFAULT 'upgrade',
  ADD COLUMN "edit" TEXT;

ALTER TABLE "Change" ADD COLUMN "roundId" TEXT,
  ADD COLUMN "edited" BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN "effects" TEXT;
