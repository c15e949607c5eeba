import { NewRoundScreen } from "@/components/rounds/new-round-screen";
import { authorizePage } from "@/lib/server/access/pages";

export const metadata = { title: "New upgrade round" };

export default async function NewRoundPage() {
  await authorizePage();
  return <NewRoundScreen />;
}
