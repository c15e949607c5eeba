CREATE TYPE "TemplateKind" AS ENUM ('pool', 'karpenterPool', 'cluster');

CREATE TABLE "Template" (
  "id" TEXT NOT NULL,
  "teamId" TEXT NOT NULL,
  "cloud" TEXT NOT NULL,
  "kind" "TemplateKind" NOT NULL,
  "name" TEXT NOT NULL,
  "description" TEXT NOT NULL,
  "version" INTEGER NOT NULL DEFAULT 1,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "updatedAt" TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT "Template_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "TemplateVersion" (
  "id" TEXT NOT NULL,
  "templateId" TEXT NOT NULL,
  "number" INTEGER NOT NULL,
  "content" TEXT NOT NULL,
  "note" TEXT NOT NULL,
  "author" TEXT NOT NULL,
  "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "TemplateVersion_pkey" PRIMARY KEY ("id")
);

ALTER TABLE "Cluster" ADD COLUMN "templateVersions" TEXT;

CREATE INDEX "Template_teamId_name_id_idx" ON "Template"("teamId", "name", "id");
CREATE UNIQUE INDEX "TemplateVersion_templateId_number_key" ON "TemplateVersion"("templateId", "number");

ALTER TABLE "Template" ADD CONSTRAINT "Template_teamId_fkey"
  FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "TemplateVersion" ADD CONSTRAINT "TemplateVersion_templateId_fkey"
  FOREIGN KEY ("templateId") REFERENCES "Template"("id") ON DELETE CASCADE ON UPDATE CASCADE;
