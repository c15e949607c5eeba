import { BulkEditScreen } from "@/components/bulk-edit/bulk-edit-screen";
import { authorizePage } from "@/lib/server/access/pages";

export const metadata = { title: "Bulk edit" };

export default async function BulkEditPage() {
  await authorizePage();
  return <BulkEditScreen />;
}
