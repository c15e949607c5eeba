import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { AuthForm, SingleSignOnButton } from "@/components/account/auth-layout";
import { api, fetchApi } from "@/components/data/api";
import { toastError } from "@/components/data/mutations";
import { Pending } from "@/components/data/pending";
import { apiQuery } from "@/components/data/queries";
import { loadPage, useCan, useViewer } from "@/components/data/session";
import { throwWithoutPaths, withoutPaths } from "@/components/data/without-paths";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { CardSection, Section } from "@/components/ui/section";
import { EmptyLine } from "@/components/ui/states";
import { TextField } from "@/components/ui/text-field";
import { toast } from "@/components/ui/toast";
import type { Team } from "@/lib/api/teams";
import { SettingsRow } from "./controls";

export function ReservedRanges() {
  const admin = useCan()("admin");
  const team = useQuery(apiQuery<Team>("/team"));
  const [form, setForm] = useState({ range: "", note: "" });
  const put = (reservedRanges: Team["reservedRanges"]) => api("PATCH", "/team", { reservedRanges });
  const ranges = team.data?.reservedRanges ?? [];
  const add = useMutation({
    mutationFn: () => put([...ranges, form]),
    onSuccess: () => setForm({ range: "", note: "" }),
  });
  const remove = useMutation({
    mutationFn: (i: number) => put(ranges.toSpliced(i, 1)),
    onError: toastError,
  });
  if (!team.data) return <Pending queries={[team]} />;
  return (
    <CardSection title="Reserved CIDR ranges" className="">
      {ranges.length === 0 && (
        <EmptyLine>
          No CIDR ranges are reserved yet. Reserve the ranges that other networks use. Slipway warns when a
          cluster overlaps them, and avoids them when it suggests a range.
        </EmptyLine>
      )}
      <ul className="divide-y">
        {ranges.map(({ range, note }, i) => (
          <SettingsRow key={i} title={<span className="font-mono text-xs">{range}</span>} detail={note}>
            {admin && (
              <Button small variant="quiet" aria-label={`Remove ${range}`} onClick={() => remove.mutate(i)}>
                Remove
              </Button>
            )}
          </SettingsRow>
        ))}
      </ul>
      {admin && (
        <form
          className="flex flex-wrap items-start gap-2 border-t p-4"
          onSubmit={(event) => (event.preventDefault(), add.mutate())}
        >
          <TextField
            required
            label="CIDR range"
            placeholder="10.8.0.0/16"
            className="w-52"
            error={add.error ? withoutPaths(add.error).message : undefined}
            value={form.range}
            onChange={(range) => setForm({ ...form, range })}
          />
          <TextField
            label="Reserved for"
            placeholder="For example, the office VPN"
            maxLength={200}
            className="flex-1 basis-40"
            value={form.note}
            onChange={(note) => setForm({ ...form, note })}
          />
          <Button type="submit" className="mt-5" busy={add.isPending}>
            Reserve
          </Button>
        </form>
      )}
    </CardSection>
  );
}

export function TeamActions({ name }: { name: string }) {
  const [dialog, setDialog] = useState<{ isNew: boolean; name: string }>();
  return (
    <>
      <Button onClick={() => setDialog({ isNew: false, name })}>Rename team</Button>
      <Button onClick={() => setDialog({ isNew: true, name: "" })}>New team</Button>
      {dialog && (
        <FormDialog
          title={dialog.isNew ? "New team" : "Rename the team"}
          description={
            dialog.isNew
              ? "Each team has separate clusters, members and settings. You will be the admin of the new team."
              : "The team's name appears in the account menu and on invitations."
          }
          action={{
            label: dialog.isNew ? "Create" : "Save",
            run: () =>
              api<Team>(dialog.isNew ? "POST" : "PATCH", dialog.isNew ? "/teams" : "/team", {
                name: dialog.name,
              }).catch(throwWithoutPaths),
          }}
          onDone={({ id }) => loadPage("/settings", id)}
          onClose={() => setDialog(undefined)}
        >
          <TextField
            required
            label="Team name"
            maxLength={100}
            value={dialog.name}
            onChange={(text) => setDialog({ ...dialog, name: text })}
          />
        </FormDialog>
      )}
    </>
  );
}

export function AccountSettings() {
  const { user, singleSignOn } = useViewer().session;
  if (!user?.usesPassword)
    return (
      <Section title="Single sign-on">
        <p className="card max-w-sm p-4 text-soft">
          You sign in with {singleSignOn ?? "single sign-on"}, so you have no Slipway password. Your sessions,
          API tokens and invitations work as long as your account at the identity provider is active.
        </p>
      </Section>
    );
  return (
    <CardSection title="Your password" className="max-w-sm space-y-4 p-4">
      <AuthForm
        fields={[
          {
            path: "currentPassword",
            label: "Current password",
            type: "password",
            autoComplete: "current-password",
          },
          {
            path: "newPassword",
            label: "New password",
            type: "password",
            autoComplete: "new-password",
            help: "At least 10 characters.",
          },
        ]}
        label="Change password"
        run={(body) =>
          fetchApi("PUT", "/session/password", body).then(() =>
            toast.success("Your password was changed, and your other sessions were signed out."),
          )
        }
      />
      <SingleSignOnButton next="/settings?tab=account" label="Connect" />
      {singleSignOn && (
        <p className="text-xs text-faint">
          After you connect single sign-on, your Slipway password no longer works.
        </p>
      )}
    </CardSection>
  );
}
