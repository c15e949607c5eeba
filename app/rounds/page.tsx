import { RoundsScreen } from "@/components/rounds/rounds-screen";
import { authorizePage } from "@/lib/server/access/pages";

export const metadata = { title: "Rounds" };

export default async function RoundsPage() {
  await authorizePage();
  return <RoundsScreen />;
}
