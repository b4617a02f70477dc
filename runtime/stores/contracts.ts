import type { Booking, Confirmation } from "../../nodes/callbacks/rules.ts";
import type { Contact, ContactKey } from "../../nodes/contacts/rules.ts";

// A store only persists and locks records. Business rules are passed in as callbacks, which it may retry.

export interface ContactStore {
  /** The earliest contact that has this E.164 number, or this email address in any letter case. */
  find(key: ContactKey): Promise<Contact | undefined>;
  /** Adds it, or replaces the one with its id. */
  save(contact: Contact): Promise<void>;
  /** An atomic read-modify-write of one contact. Does nothing if it is gone. */
  update(id: string, change: (contact: Contact) => Contact): Promise<void>;
  remove(id: string): Promise<void>;
}

export type StoredBooking = Booking & {
  /** Unguessable. Whoever has it can change or cancel the booking. */
  id: string;
  /** The id of its calendar in the project's library. */
  calendar: string;
  /** The confirmations that were sent. */
  confirmations: readonly Confirmation[];
};

export interface BookingStore {
  /** The bookings that start at `from` or later, earliest first. Instants are milliseconds since 1970. */
  list(calendar: string, from: number): Promise<StoredBooking[]>;
  find(id: string): Promise<StoredBooking | undefined>;
  /**
   * Calls `decide` with what `list` would return, and upserts the booking that it returns. No process may write
   * to this calendar in between. Resolve only once the booking would survive a crash.
   */
  save(
    calendar: string,
    from: number,
    decide: (bookings: StoredBooking[]) => StoredBooking | undefined,
  ): Promise<void>;
  remove(id: string): Promise<void>;
}
