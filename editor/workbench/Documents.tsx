import { FileText, Upload } from "lucide-react";
import { useRef, useState, type ReactElement } from "react";
import { valueAt } from "../../utils/json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { counted } from "../../utils/text.ts";
import type { Usable } from "../../engine/kinds/operation.ts";
import {
  charactersIn,
  KNOWLEDGE_LIMITS,
  knowledgeBase,
  type KnowledgeBaseConfig,
} from "../../nodes/knowledge-base/kind.ts";
import type { Passage } from "../../runtime/knowledge/passages.ts";
import { Verdict } from "../live/Labelled.tsx";
import { currentContext } from "../state/document.ts";
import { Button } from "../ui/Button.tsx";
import { FileInput } from "../ui/FileInput.tsx";
import { RemoveButton } from "../ui/IconButton.tsx";
import { InPageForm } from "../ui/InPageForm.tsx";
import { changeItem } from "./change-item.ts";
import { ModelLink } from "./ModelLink.tsx";
import { runTrial } from "./run-trial.ts";

const LIMITS = `${KNOWLEDGE_LIMITS.documents} documents and ${KNOWLEDGE_LIMITS.characters / 1e6} million characters`;

/** Adds a file, replacing any of the same name. Returns an error message if it was not added. */
async function addFile(id: string, file: File): Promise<string | undefined> {
  const read = await (await import("./read-document.ts")).readDocument(file);
  let fault = read.ok ? undefined : read.message;
  if (read.ok)
    changeItem(`Add ${file.name}`, id, (config) => {
      const others = readConfig(knowledgeBase.form, config).documents.filter(
        ({ name }) => name !== file.name,
      );
      const documents = [...others, { name: file.name, text: read.value }];
      if (
        documents.length <= KNOWLEDGE_LIMITS.documents &&
        charactersIn(documents) <= KNOWLEDGE_LIMITS.characters
      )
        return { documents };
      fault = `A knowledge base holds at most ${LIMITS}.`;
      return {};
    });
  return fault && `${file.name} was not added. ${fault}`;
}

async function search({ item, config, operation }: Usable, query: string): Promise<Result<Passage[]>> {
  const { documents, topK, search: by } = config as KnowledgeBaseConfig;
  if (by === "keywords")
    return succeed(
      await (
        await import("../../runtime/knowledge/keyword-search.ts")
      ).searchByKeywords(documents, query, topK),
    );
  const tool = operation.tools(config, item)[0]?.name ?? "";
  const { data, error } = await runTrial(currentContext(), item, {
    tool,
    arguments: { query },
    variables: {},
  });
  return error === undefined ? succeed(valueAt(data, ["passages"]) as Passage[]) : fail(error);
}

function TryQuestion({ used }: { used: Usable }): ReactElement {
  const [query, setQuery] = useState("");
  const [found, setFound] = useState<Result<Passage[]> | "searching">();
  function ask(): void {
    setFound("searching");
    void search(used, query).then(setFound);
  }
  return (
    <>
      <InPageForm className="input-row" onSubmit={ask}>
        <input
          aria-label="Try a question"
          placeholder="Try a question"
          dir="auto"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        <Button type="submit" disabled={query.trim() === "" || found === "searching"}>
          Search
        </Button>
      </InPageForm>
      {(used.config as KnowledgeBaseConfig).search === "meaning" && (
        <p className="field-help">
          <ModelLink />
        </p>
      )}
      {typeof found === "object" && !found.ok && <Verdict good={false}>{found.message}</Verdict>}
      {typeof found === "object" && found.ok && (
        <ol className="passages" aria-label="Passages found" aria-live="polite">
          {found.value.length === 0 && <li>No passage matches.</li>}
          {found.value.map(({ document, text }, index) => (
            <li key={index} dir="auto">
              <small>{document}</small>
              {text}
            </li>
          ))}
        </ol>
      )}
    </>
  );
}

export function Documents({ used }: { used: Usable }): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  const [faults, setFaults] = useState<string[] | "reading">([]);
  const { id } = used.item;
  const { documents } = used.config as KnowledgeBaseConfig;

  async function addFiles(files: File[]): Promise<void> {
    setFaults("reading");
    const found: (string | undefined)[] = [];
    for (const file of files)
      found.push(await addFile(id, file).catch(() => `${file.name} could not be read.`));
    setFaults(found.filter((fault) => fault !== undefined));
  }

  return (
    <div className="stack" role="group" aria-label="Documents">
      <div className="field">
        <span className="field-label">Documents</span>
        {documents.map(({ name, text }, index) => (
          <div className="document" key={index}>
            <FileText size={14} />
            <span className="truncate" dir="auto">
              {name}
            </span>
            <small>{counted(text.length, "character")}</small>
            <RemoveButton
              name={name}
              onClick={() =>
                changeItem(`Remove ${name}`, id, () => ({ documents: documents.toSpliced(index, 1) }))
              }
            />
          </div>
        ))}
        <Button
          className="add-button"
          size="small"
          icon={<Upload />}
          disabled={faults === "reading"}
          onClick={() => picker.current?.click()}
        >
          {faults === "reading" ? "Reading…" : "Add documents"}
        </Button>
        <p className="field-help">
          Text, Markdown or PDF, up to {KNOWLEDGE_LIMITS.fileBytes / 1e6} MB each. At most {LIMITS}. Their
          text is saved in the project.
        </p>
        <FileInput
          ref={picker}
          multiple
          accept=".txt,.md,.markdown,.pdf"
          label="Documents to add"
          onPick={addFiles}
        />
      </div>
      {faults !== "reading" &&
        faults.map((fault) => (
          <Verdict key={fault} good={false}>
            {fault}
          </Verdict>
        ))}
      {documents.length > 0 && <TryQuestion used={used} />}
    </div>
  );
}
